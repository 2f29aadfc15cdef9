--TEST--
The collector frees cycles through every container
--FILE--
<?php
class Witness { function __construct(public $name, public $holder) {} function __destruct() { echo "$this->name freed\n"; } }
foreach ([new SplQueue, new ArrayObject, new SplFixedArray(1), new SplMinHeap, new SplObjectStorage] as $container) {
    $holder = clone $container;
    $witness = new Witness($holder::class, $holder);
    match (true) {
        $holder instanceof SplHeap => $holder->insert($witness),
        $holder instanceof SplObjectStorage => $holder[$witness] = 1,
        $holder instanceof SplFixedArray => $holder[0] = $witness,
        default => $holder[] = $witness,
    };
    unset($holder, $witness);
    gc_collect_cycles();
}
echo "end\n";
--EXPECT--
SplQueue freed
ArrayObject freed
SplFixedArray freed
SplMinHeap freed
SplObjectStorage freed
end
