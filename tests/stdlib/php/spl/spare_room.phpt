--TEST--
containers that have been emptied give their room back, and keep the rest in order
--FILE--
<?php
function release(?object &$container): void {
    $before = memory_get_usage();
    $container = null;
    echo $before - memory_get_usage() < 20000 ? "\n" : " kept its room\n";
}
function check(object $container, string $add, string $take): void {
    for ($i = 0; $i < 5000; $i++) $container->$add($i);
    for ($i = 0; $i < 4997; $i++) $container->$take();
    echo $container->$take(), ' ', $container->$take(), ' ', $container->$take();
    release($container);
}
check(new SplQueue(), 'enqueue', 'dequeue');
check(new SplStack(), 'push', 'pop');
check(new SplMinHeap(), 'insert', 'extract');
Co\run(fn() => check(new Co\Channel(5000), 'push', 'pop'));

$fixed = SplFixedArray::fromArray(range(0, 4999));
for ($size = 4999; $size >= 3; $size--) $fixed->setSize($size);
$fixed->setSize(4);
echo json_encode($fixed);
release($fixed);
--EXPECT--
4997 4998 4999
2 1 0
4997 4998 4999
4997 4998 4999
[0,1,2,null]
