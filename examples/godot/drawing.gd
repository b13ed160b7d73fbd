extends RefCounted
## Blends splats into a texture, in a given order and as many as a draw command says.

const SIZE := 768

var picture: RID

var _device: RenderingDevice
var _framebuffer: RID
var _shader: RID
var _pipeline: RID
var _uniforms: RID


func _init(device: RenderingDevice, splats: RID, order: RID) -> void:
	_device = device
	var format := RDTextureFormat.new()
	format.width = SIZE
	format.height = SIZE
	format.format = RenderingDevice.DATA_FORMAT_R16G16B16A16_SFLOAT
	format.usage_bits = (
		RenderingDevice.TEXTURE_USAGE_COLOR_ATTACHMENT_BIT
		| RenderingDevice.TEXTURE_USAGE_SAMPLING_BIT
	)
	picture = device.texture_create(format, RDTextureView.new())
	_framebuffer = device.framebuffer_create([picture])

	var source := RDShaderSource.new()
	source.source_vertex = FileAccess.get_file_as_string("res://shaders/splat.vert")
	source.source_fragment = FileAccess.get_file_as_string("res://shaders/splat.frag")
	_shader = device.shader_create_from_spirv(device.shader_compile_spirv_from_source(source))
	var over := RDPipelineColorBlendStateAttachment.new()
	over.set_as_mix()
	over.write_a = false
	var blending := RDPipelineColorBlendState.new()
	blending.attachments = [over]
	_pipeline = device.render_pipeline_create(
		_shader,
		device.framebuffer_get_format(_framebuffer),
		RenderingDevice.INVALID_FORMAT_ID,
		RenderingDevice.RENDER_PRIMITIVE_TRIANGLE_STRIPS,
		RDPipelineRasterizationState.new(),
		RDPipelineMultisampleState.new(),
		RDPipelineDepthStencilState.new(),
		blending
	)

	var uniforms: Array[RDUniform] = []
	for buffer: RID in [splats, order]:
		var uniform := RDUniform.new()
		uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
		uniform.binding = uniforms.size()
		uniform.add_id(buffer)
		uniforms.append(uniform)
	_uniforms = device.uniform_set_create(uniforms, _shader, 0)


func draw(camera: PackedByteArray, command: RID) -> void:
	var list := _device.draw_list_begin(
		_framebuffer, RenderingDevice.DRAW_CLEAR_COLOR_ALL, [Color.BLACK]
	)
	_device.draw_list_bind_render_pipeline(list, _pipeline)
	_device.draw_list_bind_uniform_set(list, _uniforms, 0)
	_device.draw_list_set_push_constant(list, camera, camera.size())
	_device.draw_list_draw_indirect(list, false, command)
	_device.draw_list_end()


## The pipeline, the set and the framebuffer go with these.
func close() -> void:
	_device.free_rid(_shader)
	_device.free_rid(picture)
