const [, , ...map] = require('fs').readFileSync(0, 'utf8').trim().split(/\s+/);
const width = map[0].length + 1;
const cells = '#'.repeat(width) + map.join('#') + '#'.repeat(width + 1);

function search() {
  const seen = new Uint8Array(cells.length * 16);
  let layer = [cells.indexOf('@') * 16];
  for (let steps = 0; layer.length > 0; steps++) {
    const next = [];
    for (const state of layer) {
      const at = state >> 4;
      if (cells[at] === '$') return steps;
      for (const to of [at - width, at - 1, at + 1, at + width]) {
        const door = 'ABCD'.indexOf(cells[to]);
        const key = 'abcd'.indexOf(cells[to]);
        if (cells[to] === '#' || (door >= 0 && !((state >> door) & 1))) continue;
        const after = (to << 4) | (state & 15) | (key >= 0 ? 1 << key : 0);
        if (!seen[after]) {
          seen[after] = 1;
          next.push(after);
        }
      }
    }
    layer = next;
  }
  return -1;
}

console.log(String(search()));
