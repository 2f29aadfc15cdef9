--TEST--
RecursiveTreeIterator draws a tree, and an outer iterator offers the inner one's methods
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
$tree = new RecursiveTreeIterator(new RecursiveArrayIterator(['a' => [1, 'b' => [2]], 'c' => 3]), 0);
foreach ($tree as $key => $line) echo "$key = $line\n";
$tree->setPrefixPart(RecursiveTreeIterator::PREFIX_LEFT, '[');
$tree->setPostfix(']');
$tree->rewind();
show(fn () => [$tree->current(), $tree->getPrefix(), $tree->getEntry(), $tree->getPostfix()]);
show(fn () => $tree->setPrefixPart(6, ''));
$outer = new IteratorIterator(new ArrayIterator([1, 2]));
show(fn () => [is_callable([$outer, 'count']), method_exists($outer, 'count'), call_user_func([$outer, 'count'])]);
show(fn () => [is_callable([$outer, 'absent']), method_exists($outer, 'absent')]);
--EXPECT--
|-a = |-Array
| |-0 = | |-1
| \-b = | \-Array
|   \-0 = |   \-2
\-c = \-3
["[|-Array]","[|-","Array","]"]
ValueError: RecursiveTreeIterator::setPrefixPart(): Argument #1 ($part) must be a RecursiveTreeIterator::PREFIX_* constant
[true,true,2]
[false,false]
