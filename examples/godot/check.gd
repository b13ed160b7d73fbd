extends SceneTree
## Checks the add-on in Godot itself: `godot --path examples/godot -s check.gd`.

const Plan := preload("res://addons/vkprim/plan.gd")
const CAPACITY := 131072
const DEPTHS := 125000
const POINTS := 1000
const BATCH := 16

var _device := RenderingServer.create_local_rendering_device()
var _buffers: Array[RID] = []


func _init() -> void:
	seed(1)
	var passed := _sorts_depths() and _transforms_a_batch()
	for buffer in _buffers:
		_device.free_rid(buffer)
	_device.free()
	print("check.gd passed" if passed else "check.gd FAILED")
	quit(0 if passed else 1)


func _sorts_depths() -> bool:
	var depths := PackedFloat32Array()
	for index in CAPACITY:
		# Few enough values for many ties, whose order must be kept.
		depths.append(randi_range(-30000, 30000) / 64.0)
	var expected := range(DEPTHS)
	expected.sort_custom(
		func(a: int, b: int) -> bool:
			return depths[a] > depths[b] if depths[a] != depths[b] else a < b
	)
	expected.append_array(range(DEPTHS, CAPACITY))

	var keys := _upload(depths.to_byte_array())
	var values := _upload(PackedInt32Array(range(CAPACITY)).to_byte_array())
	var draw := _upload(PackedInt32Array([4, DEPTHS, 0, 0]).to_byte_array())
	var sort := Plan.new()
	var ran := (
		sort.open(_device, "res://plans/depth_sort.json")
		and sort.bind({"keys": keys, "values": values, "length": [draw, 4]})
		and sort.run()
	)
	var sorted := PackedFloat32Array(expected.map(func(index: int) -> float: return depths[index]))
	var is_right := (
		ran
		and _read(values).to_int32_array() == PackedInt32Array(expected)
		and _read(keys).to_float32_array() == sorted
	)
	print("sort of %d depths, by the %s plan: %s" % [DEPTHS, sort.device_class, is_right])
	sort.close()
	return is_right


func _transforms_a_batch() -> bool:
	var signals := PackedFloat32Array()
	for index in 2 * POINTS * BATCH:
		signals.append(randf_range(-1, 1))
	var output := _upload(signals.to_byte_array())
	var buffers := {
		"input": _upload(signals.to_byte_array()),
		"output": output,
		"length": _upload(PackedInt32Array([BATCH]).to_byte_array()),
	}
	var fft := Plan.new()
	var ran := (
		fft.open(_device, "res://plans/spectrum.json")
		and fft.bind(buffers)
		and fft.run("tables")
		and fft.run()
	)
	var error := _relative_error(signals, _read(output).to_float32_array()) if ran else INF
	print(
		(
			"%d transforms of length %d: relative error %s"
			% [BATCH, POINTS, String.num_scientific(error)]
		)
	)
	fft.close()
	return error < 1e-6


## Against the transform's definition, in 64 bits.
func _relative_error(signals: PackedFloat32Array, spectra: PackedFloat32Array) -> float:
	var cosines := PackedFloat64Array()
	var sines := PackedFloat64Array()
	for step in POINTS:
		cosines.append(cos(TAU * step / POINTS))
		sines.append(sin(TAU * step / POINTS))
	var squared_error := 0.0
	var squared_size := 0.0
	for point in POINTS * BATCH:
		var frequency := point % POINTS
		var real := 0.0
		var imaginary := 0.0
		for time in POINTS:
			var at := 2 * (point - frequency + time)
			var step := time * frequency % POINTS
			real += signals[at] * cosines[step] + signals[at + 1] * sines[step]
			imaginary += signals[at + 1] * cosines[step] - signals[at] * sines[step]
		squared_error += (
			(spectra[2 * point] - real) ** 2 + (spectra[2 * point + 1] - imaginary) ** 2
		)
		squared_size += real ** 2 + imaginary ** 2
	return sqrt(squared_error / squared_size)


func _upload(bytes: PackedByteArray) -> RID:
	_buffers.append(_device.storage_buffer_create(bytes.size(), bytes))
	return _buffers.back()


func _read(buffer: RID) -> PackedByteArray:
	return _device.buffer_get_data(buffer)
