--TEST--
After random changes to a graph, a collection leaves exactly what can be reached
--FILE--
<?php
class Node { public $edges = []; public $shared; function __construct(public int $number) {} }
function reach(mixed $value, array &$seen): void {
    if (is_array($value)) foreach ($value as $each) reach($each, $seen);
    if (!$value instanceof Node || isset($seen[$value->number])) return;
    $seen[$value->number] = true;
    reach([$value->edges, $value->shared], $seen);
}
function pick(array $roots): ?Node {
    $value = $roots[mt_rand(0, 5)];
    for ($steps = mt_rand(0, 3); is_array($value) || ($value && $steps-- > 0 && $value->edges);)
        $value = is_array($value) ? $value[array_rand($value)] : $value->edges;
    return $value;
}
mt_srand(7);
$roots = array_fill(0, 6, null);
$witnesses = [];
for ($step = $wrong = $made = 0; $step < 3000; $step++) {
    $slot = mt_rand(0, 5);
    switch (mt_rand(0, 8)) {
        case 0: $witnesses[++$made] = WeakReference::create($roots[$slot] = new Node($made)); break;
        case 1: $roots[$slot] = pick($roots); break;
        case 2: $roots[$slot] = [pick($roots), [pick($roots)]]; break;
        case 3: case 4: if ($node = pick($roots)) $node->edges[mt_rand(0, 2)] = $roots[$slot] ?? [null]; break;
        case 5: if (is_array($roots[$slot]) && $roots[$slot][0]) $roots[$slot][0]->shared = $roots[$slot]; break;
        case 6: if (($node = pick($roots)) && ($other = pick($roots))) $node->shared = &$other->shared; break;
        // Enough garbage for a collection that nobody has asked for.
        case 7: if ($step % 16 === 0) { $filler = new Node(0); $filler->shared = [$filler, str_repeat('x', 1 << 20)]; } break;
        case 8:
            if ($step % 4 !== 0) break;
            gc_collect_cycles();
            $alive = array_filter($witnesses, fn ($each) => $each->get());
            $seen = [];
            reach($roots, $seen);
            $wrong += array_diff_key($alive, $seen) || array_diff_key($seen, $alive);
            $witnesses = $alive;
    }
    $node = $other = $filler = null;
}
echo "$wrong wrong\n";
--EXPECT--
0 wrong
