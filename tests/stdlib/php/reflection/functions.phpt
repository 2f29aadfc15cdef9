--TEST--
Functions, closures and their parameters
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
const LIMIT = 3;
/** Doc */
function f(int $a, ?string &$b = null, $c = LIMIT, float ...$d): int { static $n = 1; return $a + $c; }
$f = new ReflectionFunction('f');
echo json_encode([$f->getDocComment(), $f->getNumberOfRequiredParameters(), $f->getStaticVariables(), $f->invokeArgs(['a' => 1])]), "\n";
foreach ($f->getParameters() as $p) {
    echo json_encode([$p->name, $p->isOptional(), $p->isPassedByReference(), $p->isDefaultValueAvailable() ? $p->getDefaultValueConstantName() : 0]), "\n";
}
$used = 5;
$closure = new ReflectionFunction(fn() => $used);
echo json_encode([$closure->isAnonymous(), $closure->getClosureUsedVariables(), (new ReflectionFunction(f(...)))->isAnonymous()]), "\n";
$flags = new ReflectionParameter('ob_start', 'flags');
var_dump($flags->getDefaultValue(), $flags->getDefaultValueConstantName(), $flags->getDeclaringFunction()->isInternal());
attempt(fn() => new ReflectionParameter('f', 4));
--EXPECT--
["\/** Doc *\/",1,{"n":1},4]
["a",false,false,0]
["b",true,true,null]
["c",true,false,"LIMIT"]
["d",true,false,0]
[true,{"used":5},false]
int(112)
string(27) "PHP_OUTPUT_HANDLER_STDFLAGS"
bool(true)
ReflectionException: The parameter specified by its offset could not be found
