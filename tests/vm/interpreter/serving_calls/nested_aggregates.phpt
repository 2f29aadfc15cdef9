--TEST--
Aggregates that lead to one another last until the iterator is there
--FILE--
<?php
class Outer implements IteratorAggregate {
    public function __construct(private int $depth) {}
    public function getIterator(): Traversable {
        echo "ask $this->depth, ";
        return $this->depth > 0 ? new Outer($this->depth - 1) : new ArrayIterator(['item']);
    }
    public function __destruct() { echo "drop $this->depth, "; }
}
for ($round = 0; $round < 3; $round++) {
    foreach (new Outer(2) as $item) echo "$item\n";
}
--EXPECT--
ask 2, ask 1, ask 0, drop 0, drop 1, drop 2, item
ask 2, ask 1, ask 0, drop 0, drop 1, drop 2, item
ask 2, ask 1, ask 0, drop 0, drop 1, drop 2, item
