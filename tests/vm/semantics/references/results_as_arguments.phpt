--TEST--
What a by-reference parameter or pattern makes of things that are no variables
--FILE--
<?php
set_error_handler(function ($level, $message) { echo "[$message] "; });
function numbers() { return [1]; }
$text = 'text';
$list = [1];
$set = function (&$target) { $target = 'set'; };
$cases = [
    fn () => $set(@numbers()),
    fn () => $set(strlen($text)),
    fn () => $set(numbers(...)),
    fn () => $set(func_get_args()[0]),
    fn () => $set(($text ? new stdClass : null)->p),
    fn () => $set((new stdClass)->p),
    function () use ($set, $list) { $set([&$first] = $list); echo $list; },
    function () { [&$first] = numbers(); echo $first; },
    function () { numbers()[1][2] ??= 3; },
    function () use ($list) { foreach ([$list][0] as &$item) echo $item; },
];
foreach ($cases as $case) {
    try { $case(); } catch (Error $error) { echo preg_replace('/^.*\(\): /', '', $error->getMessage()); }
    echo ".\n";
}
$invoked = function (&$target) {};
call_user_func([$invoked, '__invoke'], 1);
echo ".\n";
?>
--EXPECT--
[Only variables should be passed by reference] .
Argument #1 ($target) could not be passed by reference.
Argument #1 ($target) could not be passed by reference.
Cannot use temporary expression in write context.
Cannot use temporary expression in write context.
.
set.
[Attempting to set reference to non referenceable value] 1.
.
1.
[Closure::__invoke(): Argument #1 ($target) must be passed by reference, value given] .
