// Reads levels as JSON, with Y up, and prints whether Recast's navmesh joins each start to its goal, and
// the milliseconds of the processor's time that its bake took.
import { readFileSync } from "node:fs";
import { init, NavMeshQuery } from "recast-navigation";
import { generateSoloNavMesh } from "recast-navigation/generators";

await init();
const { levels, config } = JSON.parse(readFileSync(0, "utf8"));
const answers = levels.map(({ points, triangles, start, goal }) => {
  const before = process.cpuUsage();
  const { navMesh, success, error } = generateSoloNavMesh(points, triangles, config);
  if (!success) throw new Error(error);
  const { user, system } = process.cpuUsage(before);
  const query = new NavMeshQuery(navMesh);
  const { path } = query.computePath(start, goal, { halfExtents: { x: 0.3, y: 0.3, z: 0.3 } });
  query.destroy();
  navMesh.destroy();
  const end = path.at(-1);
  return [Boolean(end) && Math.hypot(end.x - goal.x, end.y - goal.y, end.z - goal.z) < 0.3, (user + system) / 1000];
});
console.log(JSON.stringify(answers));
