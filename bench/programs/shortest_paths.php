<?php
// A binary heap of pairs, and Dijkstra's search over a grid with arrays of arrays.

final class PairHeap
{
    /** @var list<array{int, int}> */
    private array $pairs = [];

    public function isEmpty(): bool
    {
        return !$this->pairs;
    }

    public function push(int $cost, int $node): void
    {
        for ($at = count($this->pairs); $at > 0 && $this->pairs[$parent = ($at - 1) >> 1][0] > $cost; $at = $parent) {
            $this->pairs[$at] = $this->pairs[$parent];
        }
        $this->pairs[$at] = [$cost, $node];
    }

    /** @return array{int, int} */
    public function pop(): array
    {
        $top = $this->pairs[0];
        $last = array_pop($this->pairs);
        $size = count($this->pairs);
        for ($at = 0; ($child = 2 * $at + 1) < $size; $at = $child) {
            if ($child + 1 < $size && $this->pairs[$child + 1][0] < $this->pairs[$child][0]) {
                $child++;
            }
            if ($this->pairs[$child][0] >= $last[0]) {
                break;
            }
            $this->pairs[$at] = $this->pairs[$child];
        }
        if ($size > 0) {
            $this->pairs[$at] = $last;
        }
        return $top;
    }
}

function search(int $side, int $seed): int
{
    $best = [0 => 0];
    $heap = new PairHeap();
    $heap->push(0, 0);
    while (!$heap->isEmpty()) {
        [$cost, $node] = $heap->pop();
        foreach ([$node - $side, $node - 1, $node + 1, $node + $side] as $next) {
            $total = $cost + ($next * $seed) % 9 + 1;
            if ($next >= 0 && $next < $side * $side && $total < ($best[$next] ?? PHP_INT_MAX)) {
                $best[$next] = $total;
                $heap->push($total, $next);
            }
        }
    }
    return $best[$side * $side - 1];
}

// The scale is that of the area.
$side = (int) (300 * sqrt((int) ($argv[1] ?? 1)));
echo search($side, 7), " ", search($side, 11), "\n";
