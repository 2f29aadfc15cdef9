--TEST--
Whatever can still reach evaluated code keeps it, and no cache mistakes a new class for a freed one
--FILE--
<?php
function churn(): void { for ($i = 0; $i < 150; $i++) eval("return new class { const TEXT = '" . str_repeat('x', 2000) . "$i'; };"); }
#[Attribute] class Note { function __construct(public string $text) {} }
$object = eval('return new class { public $list = ["a default"]; function get($x = "a parameter") { return $x; } };');
$method = (eval('return new class { function get() { return "a method"; } };'))->get(...);
$name = get_class(eval('return new class { function get() { return "by name"; } };'));
$static = [strrev(strrev(get_class(eval('return new class { static function get() { return "static"; } };')))), 'get'];
$reflected = new ReflectionClass(eval('return new class { const TEXT = "reflected"; };'));
$generator = eval('return (function () { yield "first"; yield "second"; })();');
$generator->current();
$attribute = (new ReflectionFunction(eval('return #[Note("an attribute")] fn () => 1;')))->getAttributes()[0];
$bound = (fn () => $this->secret)->bindTo($holder = eval('return new class { private $secret = "bound"; };'), $holder);
unset($holder);
eval('if (true) { function late() { return "declared"; } class Late { const TEXT = "a constant"; } }');
churn();
$generator->next();
echo implode("\n", [$object->list[0], $object->get(), $method(), (new $name())->get(), $static(), $reflected->getConstant('TEXT'),
    $generator->current(), $attribute->newInstance()->text, $bound(), late(), Late::TEXT]), "\n";

interface Marked {}
function only_marked(Marked $value): int { return 1; }
function describe(object $value): string {
    try { only_marked($value); } catch (TypeError) { return "$value->b {$value->which()}"; }
    return "$value->b {$value->which()} marked";
}
for ($i = 0, $seen = []; $i < 600; $i++) {
    $text = describe(eval($i % 7 < 3 ? 'return new class implements Marked { public $a = 1, $b = 2; function which() { return 1; } };'
        : 'return new class { public $b = 3; function other() {} function which() { return 2; } };'));
    $seen[$text] = ($seen[$text] ?? 0) + 1;
}
echo json_encode($seen), "\n";
--EXPECT--
a default
a parameter
a method
by name
static
reflected
second
an attribute
bound
declared
a constant
{"2 1 marked":258,"3 2":342}
