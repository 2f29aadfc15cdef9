--TEST--
A return in a finally block drops a result that an exception has left unwritten
--FILE--
<?php
function deep(int $n, array $rows): int { $rows[0][0] = $n; return $n > 0 ? deep($n - 1, $rows) + 1 : 0; }
function risky(int $x): string { if ($x % 3 === 0) throw new Exception(); return "kept $x"; }
function cleaned(int $x): string {
    try {
        return risky($x);
    } finally {
        if ($x % 5 === 0) return 'replaced';
    }
}
$counts = [];
for ($x = 0; $x < 3000; $x++) {
    deep($x % 4, [[0]]);
    try { $kind = explode(' ', cleaned($x))[0]; } catch (Exception) { $kind = 'thrown'; }
    $counts[$kind] = ($counts[$kind] ?? 0) + 1;
}
echo json_encode($counts), "\n";
--EXPECT--
{"replaced":600,"kept":1600,"thrown":800}
