tool
extends EditorPlugin


func _process(_delta):
	var files = get_editor_interface().get_resource_filesystem()
	if not files.is_scanning() and File.new().file_exists("res://building.glb.import"):
		# Asked to quit, the headless editor can hang in its clean-up.
		OS.kill(OS.get_process_id())
