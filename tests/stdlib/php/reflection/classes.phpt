--TEST--
Classes list their members and make instances
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
trait T { function t() {} }
abstract class A implements Countable { const X = 1; private const Y = 2; protected static $s = 5; private $hidden; private function p() {} }
final class B extends A { use T { t as u; } const Z = self::X + 1; function __construct(public int $n = 0) {} function count(): int { return $this->n; } }
$class = new ReflectionClass('B');
echo json_encode([array_column($class->getMethods(), 'name'), array_column($class->getProperties(), 'name'), $class->getConstants()]), "\n";
echo json_encode([$class->getInterfaceNames(), $class->getTraitAliases(), $class->getModifiers(), $class->getParentClass()->isInstantiable()]), "\n";
$class->setStaticPropertyValue('s', 6);
echo json_encode([$class->getStaticProperties(), $class->getDefaultProperties()]), "\n";
var_dump(count($class->newInstance(n: 4)), isset($class->newInstanceWithoutConstructor()->n));
attempt(fn() => new ReflectionClass('Missing'));
attempt(fn() => $class->implementsInterface('A'));
--EXPECT--
[["__construct","count","u","t"],["n","s"],{"Z":2,"X":1}]
[["Countable"],{"u":"T::t"},32,false]
[{"s":6},{"s":5}]
int(4)
bool(false)
ReflectionException: Class "Missing" does not exist
ReflectionException: A is not an interface
