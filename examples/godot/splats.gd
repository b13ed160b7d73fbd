extends TextureRect
## Draws a .splat scene. Each frame, one exported plan culls its splats, sorts the rest by depth,
## and writes their number into the draw command. Nothing is read back.
##
## After `--`, the command line takes --scene=FILE, and --picture=FILE to save one frame and quit.

const Plan := preload("res://addons/vkprim/plan.gd")
const Drawing := preload("res://drawing.gd")
const SPLAT_BYTES := 32
## As `export-plans` has it.
const MOST_SPLATS := 1 << 20
## Where a draw command has its number of instances.
const COUNT_OFFSET := 4
const FOCAL_LENGTH := 2.0
const RADIANS_PER_SECOND := 0.3

var _device := RenderingServer.get_rendering_device()
var _plan := Plan.new()
var _drawing: Drawing
var _buffers := {}
var _options := {"--scene": "res://../../data/playbot_cut.splat"}
var _target: Vector3
var _distance: float
var _yaw := 0.6


func _ready() -> void:
	for argument in OS.get_cmdline_user_args():
		_options[argument.get_slice("=", 0)] = argument.substr(argument.find("=") + 1)
	var splats := FileAccess.get_file_as_bytes(ProjectSettings.globalize_path(_options["--scene"]))
	var count := splats.size() / SPLAT_BYTES
	if not _device or count == 0 or count > MOST_SPLATS or splats.size() % SPLAT_BYTES:
		push_error("this needs Vulkan, and a .splat file of up to %d splats" % MOST_SPLATS)
		get_tree().quit(1)
		return
	_frame_scene(splats.to_float32_array())
	texture = Texture2DRD.new()
	RenderingServer.call_on_render_thread(_open.bind(splats))
	await RenderingServer.frame_post_draw
	$Caption.text = "%d splats, culled and sorted by the %s plan" % [count, _plan.device_class]
	if _options.has("--picture"):
		await RenderingServer.frame_post_draw
		get_tree().quit(get_viewport().get_texture().get_image().save_png(_options["--picture"]))


func _process(delta: float) -> void:
	if not _options.has("--picture"):
		_yaw += RADIANS_PER_SECOND * delta
	RenderingServer.call_on_render_thread(_render.bind(_camera()))


func _exit_tree() -> void:
	texture = null
	RenderingServer.call_on_render_thread(_close)


func _open(splats: PackedByteArray) -> void:
	var length := PackedInt32Array([splats.size() / SPLAT_BYTES]).to_byte_array()
	var quads := PackedInt32Array([4, 0, 0, 0]).to_byte_array()
	splats.resize(SPLAT_BYTES * MOST_SPLATS)
	_buffers = {
		"input": _device.storage_buffer_create(splats.size(), splats),
		"length": _device.storage_buffer_create(length.size(), length),
		"order": _device.storage_buffer_create(4 * MOST_SPLATS),
		"draw":
		_device.storage_buffer_create(
			quads.size(), quads, RenderingDevice.STORAGE_BUFFER_USAGE_DISPATCH_INDIRECT
		),
	}
	var bound := _buffers.merged({"count": [_buffers.draw, COUNT_OFFSET]})
	if not (_plan.open(_device, "res://plans/splat_order.json") and _plan.bind(bound)):
		get_tree().quit.call_deferred(1)
		return
	_drawing = Drawing.new(_device, _buffers.input, _buffers.order)
	texture.texture_rd_rid = _drawing.picture


func _render(camera: PackedByteArray) -> void:
	if _drawing:
		_plan.run("main", camera)
		_drawing.draw(camera, _buffers.draw)


func _close() -> void:
	_plan.close()
	if _drawing:
		_drawing.close()
	for buffer: RID in _buffers.values():
		_device.free_rid(buffer)


## Aims at the middle of the scene. Stray splats do not count.
func _frame_scene(floats: PackedFloat32Array) -> void:
	for axis in 3:
		var places := PackedFloat32Array()
		for at in range(axis, floats.size(), SPLAT_BYTES / 4):
			places.append(floats[at])
		places.sort()
		var low := places[places.size() / 50]
		var high := places[-1 - places.size() / 50]
		_target[axis] = (low + high) / 2
		_distance = max(_distance, 1.5 * (high - low))


## The Params of depth.glsl. As in the files, y points down.
func _camera() -> PackedByteArray:
	var axes := Basis.from_euler(Vector3(-0.3, _yaw, 0))
	var eye := _target - _distance * axes.z
	var columns := PackedFloat32Array()
	for axis: Vector3 in [FOCAL_LENGTH * axes.x, FOCAL_LENGTH * axes.y, axes.z]:
		columns.append_array([axis.x, axis.y, axis.z, -axis.dot(eye)])
	return columns.to_byte_array()
