class_name VkprimPlan
extends RefCounted
## Runs a plan that `vkprim export` wrote, on a [RenderingDevice]. It needs Godot 4.4 or later.
##
## Call [method open], [method bind], then [method run] each frame, and at last [method close].
## On the main device, call them on the rendering thread. A call that fails returns false, and
## [member error] says why.

const FORMAT_VERSION := 1
const VENDOR_IDS := {
	"NVIDIA": 0x10DE,
	"AMD": 0x1002,
	"Intel": 0x8086,
	"Apple": 0x106B,
	"ARM": 0x13B5,
	"Qualcomm": 0x5143
}
const GRID_BYTES := 12
# Godot has these limits, but gives scripts no names for them.
const LIMIT_SUBGROUP_SIZE := RenderingDevice.LIMIT_MAX_VIEWPORT_DIMENSIONS_Y + 1
const LIMIT_SUBGROUP_OPERATIONS := LIMIT_SUBGROUP_SIZE + 4

## Godot cannot be asked for these two. Before [method open], set what you know your devices have:
## Vulkan's features by name, such as "shaderFloat64", and its maxStorageBufferRange.
var features: Array[String] = []
var largest_binding := 128 << 20
## The class of device whose plan was taken.
var device_class := ""
var error := ""

var _device: RenderingDevice
var _export: Dictionary
var _plan: Dictionary
var _shaders := {}
var _pipelines := {}
var _parts := {}
var _dispatches := {}
var _set_up := {}
var _copied_grid := RID()


## Takes the first plan of NAME.json that fits the device, and makes its pipelines and its memory.
func open(device: RenderingDevice, path: String) -> bool:
	close()
	_device = device
	var json: Variant = JSON.parse_string(FileAccess.get_file_as_string(path))
	if json is not Dictionary or json.get("format") != "vkprim-plan":
		return _fail("%s is not a plan that vkprim exported" % path)
	if json.version != FORMAT_VERSION:
		return _fail("%s has version %d of the format; update this add-on" % [path, json.version])
	var fitting: Array = json.plans.filter(_fits)
	if fitting.is_empty():
		var needs: Dictionary = json.plans.back().needs
		return _fail("no plan fits %s; the last needs %s" % [device.get_device_name(), needs])
	for steps: Array in fitting[0].steps.values():
		for step: Dictionary in steps.filter(_is_dispatch):
			var file := path.get_base_dir().path_join(json.kernels[step.kernel].file)
			if not _pipelines.has(step.kernel) and not _compile(step.kernel, file):
				close()
				return _fail("%s is missing, or does not compile" % file)
	for part: Dictionary in fitting[0].parts:
		var usage := RenderingDevice.STORAGE_BUFFER_USAGE_DISPATCH_INDIRECT if part.indirect else 0
		_parts[part.name] = device.storage_buffer_create(part.size, PackedByteArray(), usage)
		if not _parts[part.name].is_valid():
			close()
			return _fail("there is no memory for %d bytes" % part.size)
	var indirect := RenderingDevice.STORAGE_BUFFER_USAGE_DISPATCH_INDIRECT
	_copied_grid = device.storage_buffer_create(GRID_BYTES, PackedByteArray(), indirect)
	_export = json
	_plan = fitting[0]
	device_class = _plan["class"]
	return true


## Gives each of the plan's buffers by name: an RID, or an RID and an offset in bytes as an array.
## It waits for the device to check their sizes, so keep it out of the frame loop.
func bind(buffers: Dictionary) -> bool:
	if _plan.is_empty():
		return _fail("open a plan first")
	_unbind()
	var rids := _parts.duplicate()
	var offsets := {}
	for wanted: Dictionary in _export.buffers:
		var given: Variant = buffers.get(wanted.name, RID())
		rids[wanted.name] = given[0] if given is Array else given
		offsets[wanted.name] = given[1] if given is Array else 0
		if not _check(wanted, rids, offsets[wanted.name]):
			return false
	for routine: String in _plan.steps:
		_dispatches[routine] = []
		for step: Dictionary in _plan.steps[routine].filter(_is_dispatch):
			_dispatches[routine].append(_bound(step, rids, offsets))
			if not _dispatches[routine].back().uniforms.is_valid():
				_unbind()
				return _fail("a buffer is too small, of the wrong kind, or of another device")
	return true


## Records a routine, with the bytes of its parameters if it has any. Godot adds the barriers.
func run(routine := "main", params := PackedByteArray()) -> bool:
	if not _dispatches.has(routine):
		return _fail("no routine %s is bound" % routine)
	for earlier: Dictionary in _export.routines:
		if earlier.name == routine:
			break
		if earlier.setup and not _set_up.has(earlier.name):
			return _fail("run the routine %s first" % earlier.name)
	var takes_params: bool = _dispatches[routine].any(
		func(it: Dictionary) -> bool: return !!it.params
	)
	if takes_params and params.size() != _export.params_size:
		return _fail("the parameters take %d bytes, not %d" % [_export.params_size, params.size()])
	for dispatch: Dictionary in _dispatches[routine]:
		_record(dispatch, params)
	_set_up[routine] = true
	return true


## Frees all that the plan has made.
func close() -> void:
	_unbind()
	# A shader takes its pipeline with it.
	for rid: RID in _shaders.values() + _parts.values() + [_copied_grid]:
		if rid.is_valid():
			_device.free_rid(rid)
	for made: Dictionary in [_shaders, _pipelines, _parts, _set_up]:
		made.clear()
	_plan = {}
	_copied_grid = RID()


func _fits(plan: Dictionary) -> bool:
	var needs: Dictionary = plan.needs
	var vendor := _device.get_device_vendor_name()
	# MoltenVK states 32 lanes for GPUs of AMD's that have 64.
	var vendor_id: int = (
		0 if vendor == "AMD" and OS.has_feature("macos") else VENDOR_IDS.get(vendor, 0)
	)
	# A vendor's plan counts on its Vulkan driver's subgroups.
	var is_vulkan := RenderingServer.get_current_rendering_driver_name() == "vulkan"
	if needs.vendor_id and (needs.vendor_id != vendor_id or not is_vulkan):
		return false
	var least := {
		RenderingDevice.LIMIT_MAX_COMPUTE_WORKGROUP_INVOCATIONS: needs.invocations,
		RenderingDevice.LIMIT_MAX_COMPUTE_WORKGROUP_SIZE_X: needs.workgroup_size[0],
		RenderingDevice.LIMIT_MAX_COMPUTE_WORKGROUP_SIZE_Y: needs.workgroup_size[1],
		RenderingDevice.LIMIT_MAX_COMPUTE_WORKGROUP_SIZE_Z: needs.workgroup_size[2],
		RenderingDevice.LIMIT_MAX_COMPUTE_SHARED_MEMORY_SIZE: needs.shared_bytes,
		RenderingDevice.LIMIT_MAX_STORAGE_BUFFERS_PER_SHADER_STAGE: needs.storage_buffers,
	}
	return (
		least.keys().all(func(limit: int) -> bool: return _device.limit_get(limit) >= least[limit])
		and needs.features.all(features.has)
		and needs.binding_bytes <= largest_binding
		# Lavapipe before version 25 silently ends long loops, and Godot does not tell its version.
		and not (needs.long_loops and _device.get_device_name().begins_with("llvmpipe"))
		and (not needs.subgroup_operations or _has_subgroups(needs))
	)


func _has_subgroups(needs: Dictionary) -> bool:
	var lanes := _device.limit_get(LIMIT_SUBGROUP_SIZE)
	var sizes: Array = needs.subgroup_sizes if needs.subgroup_sizes else [lanes, lanes]
	var missing := int(needs.subgroup_operations) & ~_device.limit_get(LIMIT_SUBGROUP_OPERATIONS)
	return missing == 0 and sizes[0] <= lanes and lanes <= sizes[1]


func _compile(kernel: float, file: String) -> bool:
	var spirv := RDShaderSPIRV.new()
	spirv.bytecode_compute = FileAccess.get_file_as_bytes(file)
	if spirv.bytecode_compute.is_empty():
		return false
	_shaders[kernel] = _device.shader_create_from_spirv(spirv, file.get_file())
	if not _shaders[kernel].is_valid():
		return false
	_pipelines[kernel] = _device.compute_pipeline_create(_shaders[kernel])
	return _pipelines[kernel].is_valid()


func _check(wanted: Dictionary, rids: Dictionary, offset: int) -> bool:
	var rid: RID = rids[wanted.name]
	var end := offset + int(wanted.size)
	var alignment: Variant = wanted.offset_alignment
	if offset != 0 and (offset < 0 or not alignment or offset % int(alignment) != 0):
		var rule := "a multiple of %d" % alignment if alignment else "0"
		return _fail("%s starts at byte %d, which must be %s" % [wanted.name, offset, rule])
	# Only a read tells a storage buffer's size. Godot checks a uniform buffer's as it is bound.
	var fits := rid.is_valid() and end <= largest_binding
	if not fits or not (wanted.uniform or _device.buffer_get_data(rid, end - 4, 4)):
		return _fail("%s needs a buffer of %d bytes, within largest_binding" % [wanted.name, end])
	for other: Dictionary in _export.buffers:
		# Godot tracks one use of a buffer in a dispatch, so it could miss the write.
		if other != wanted and rids.get(other.name) == rid and (wanted.writes or other.writes):
			return _fail("%s and %s share a buffer, and one is written" % [other.name, wanted.name])
	return true


func _bound(step: Dictionary, rids: Dictionary, offsets: Dictionary) -> Dictionary:
	var push := PackedByteArray()
	push.resize(4 * step.push.size())
	for word: int in step.push.size():
		push.encode_u32(4 * word, step.push[word])
	var uniforms: Array[RDUniform] = []
	for binding: Dictionary in step.bindings:
		var uniform := RDUniform.new()
		uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_STORAGE_BUFFER
		if binding.get("uniform", false):
			uniform.uniform_type = RenderingDevice.UNIFORM_TYPE_UNIFORM_BUFFER
		uniform.binding = binding.binding
		uniform.add_id(rids[binding.buffer])
		uniforms.append(uniform)
		if binding.has("start"):
			var at: int = binding.start.push_offset
			push.encode_u32(
				at, push.decode_u32(at) + offsets[binding.buffer] / binding.start.stride
			)
	var bound := step.merged({"push": push}, true)
	bound.uniforms = _device.uniform_set_create(uniforms, _shaders[step.kernel], 0)
	if step.has("indirect"):
		bound.grid = rids[step.indirect.buffer]
		bound.grid_offset = step.indirect.offset + offsets.get(step.indirect.buffer, 0)
		# Godot tracks one use of a buffer in a dispatch, so it would miss that of a grid that is also
		# bound. And a caller's buffer may lack the usage, which no script can ask for.
		var holds_grid := func(it: Dictionary) -> bool: return rids[it.buffer] == bound.grid
		bound.copies_grid = step.bindings.any(holds_grid) or not _parts.has(step.indirect.buffer)
	return bound


func _record(dispatch: Dictionary, params: PackedByteArray) -> void:
	var push: PackedByteArray = dispatch.push
	for copy: Dictionary in dispatch.params:
		for at in range(0, copy.size, 4):
			push.encode_u32(copy.push_offset + at, params.decode_u32(copy.params_offset + at))
	var grid: Array = [dispatch.get("grid"), dispatch.get("grid_offset")]
	if dispatch.get("copies_grid"):
		_device.buffer_copy(dispatch.grid, _copied_grid, dispatch.grid_offset, 0, GRID_BYTES)
		grid = [_copied_grid, 0]
	# Godot puts barriers between lists, by the buffers that they read and write.
	var list := _device.compute_list_begin()
	_device.compute_list_bind_compute_pipeline(list, _pipelines[dispatch.kernel])
	_device.compute_list_bind_uniform_set(list, dispatch.uniforms, 0)
	if push:
		_device.compute_list_set_push_constant(list, push, push.size())
	if dispatch.has("grid"):
		_device.compute_list_dispatch_indirect(list, grid[0], grid[1])
	else:
		var groups: Array = dispatch.workgroups
		_device.compute_list_dispatch(list, groups[0], groups[1], groups[2])
	_device.compute_list_end()


func _unbind() -> void:
	for dispatches: Array in _dispatches.values():
		for dispatch: Dictionary in dispatches:
			# Freeing a buffer frees the sets that hold it.
			if _device.uniform_set_is_valid(dispatch.uniforms):
				_device.free_rid(dispatch.uniforms)
	_dispatches.clear()


func _is_dispatch(step: Dictionary) -> bool:
	return step.has("kernel")


func _fail(why: String) -> bool:
	error = why
	push_error("vkprim: " + why)
	return false
