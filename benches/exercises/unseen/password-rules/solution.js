const [user, n, ...rest] = require("fs").readFileSync(0, "utf8").split("\n");

function verdict(password) {
  const lower = password.toLowerCase();
  if (password.length < 8) return "short";
  if ([/[a-z]/, /[A-Z]/, /[0-9]/, /[^a-zA-Z0-9]/].filter((kind) => kind.test(password)).length < 3) return "plain";
  if (/(.)\1\1/.test(password)) return "repeat";
  for (let i = 0; i + 3 <= lower.length; i++) {
    const piece = lower.slice(i, i + 3);
    if ("abcdefghijklmnopqrstuvwxyz".includes(piece) || "0123456789".includes(piece)) return "run";
  }
  return lower.includes(user) ? "name" : "ok";
}

console.log(rest.slice(0, Number(n)).map(verdict).join("\n"));
