# Steers a plain capsule from the level's Start marker along route.json, and writes where its feet went to trace.json.
# It has gravity and slides along what it meets. It cannot jump, and knows no trick for steps.
extends SceneTree

const SPEED = 2.0
const NEAR = 0.08
const PATIENCE_FRAMES = 120

var body = KinematicBody.new()
var route = []
var trace = []
var falling = 0.0
var nearest = INF
var idle = 0


func _initialize():
	var file = File.new()
	file.open("res://route.json", File.READ)
	var job = parse_json(file.get_as_text())
	for point in job.points:
		route.append(Vector3(point[0], point[1], point[2]))
	var level = load("res://building.glb").instance()
	root.add_child(level)

	var shape = CollisionShape.new()
	shape.shape = CapsuleShape.new()
	shape.shape.radius = job.radius
	shape.shape.height = job.height - 2 * job.radius
	# Godot 3's capsule lies along Z.
	shape.rotation_degrees.x = 90
	shape.translation.y = job.height / 2
	body.add_child(shape)
	body.translation = level.find_node("Start").translation + Vector3.UP * 0.05
	root.add_child(body)


func _iteration(delta):
	var way = route[0] - body.translation
	way.y = 0
	idle = 0 if way.length() < nearest - 0.01 else idle + 1
	nearest = way.length() if idle == 0 else nearest
	if way.length() < NEAR:
		route.pop_front()
		nearest = INF
	falling = 0.1 if body.is_on_floor() else falling + 9.8 * delta
	body.move_and_slide(way.normalized() * SPEED + Vector3.DOWN * falling, Vector3.UP)
	trace.append([body.translation.x, body.translation.y, body.translation.z])
	if route.empty() or idle > PATIENCE_FRAMES:
		var file = File.new()
		file.open("res://trace.json", File.WRITE)
		file.store_string(to_json(trace))
		file.close()
		quit()
