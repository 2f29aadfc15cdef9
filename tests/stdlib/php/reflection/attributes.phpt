--TEST--
Attributes are filtered, checked and instantiated
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
#[Attribute(Attribute::TARGET_METHOD)]
class Route { function __construct(public string $path, public int $rank = 0) {} }
#[Route('/class'), Unknown]
class A { private const RANK = 2; #[Route('/a', rank: self::RANK)] function once() {} #[Route('/b'), Route('/c')] function twice() {} }
[$route] = (new ReflectionMethod('A', 'once'))->getAttributes('route');
echo json_encode([$route->getArguments(), $route->newInstance()]), "\n";
attempt(fn() => (new ReflectionMethod('A', 'twice'))->getAttributes()[0]->newInstance());
foreach ((new ReflectionClass('A'))->getAttributes() as $attribute) attempt($attribute->newInstance(...));
var_dump(count((new ReflectionClass('A'))->getAttributes('Route', ReflectionAttribute::IS_INSTANCEOF)));
--EXPECT--
[{"0":"\/a","rank":2},{"path":"\/a","rank":2}]
Error: Attribute "Route" must not be repeated
Error: Attribute "Route" cannot target class (allowed targets: method)
Error: Attribute class "Unknown" not found
int(1)
