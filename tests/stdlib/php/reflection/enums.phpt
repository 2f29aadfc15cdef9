--TEST--
Enums and their cases
--FILE--
<?php
function attempt($f) { try { $f(); } catch (Throwable $e) { echo $e::class, ": {$e->getMessage()}\n"; } }
enum Suit: string { case Hearts = 'H'; final protected const Wild = self::Hearts; }
$enum = new ReflectionEnum(Suit::Hearts);
[$case] = $enum->getCases();
var_dump($case::class, $case->getValue(), $case->getBackingValue(), (string) $enum->getBackingType(), $enum->getReflectionConstant('Wild')->getModifiers());
attempt(fn() => $enum->getCase('Wild'));
attempt(fn() => new ReflectionEnum('stdClass'));
--EXPECT--
string(24) "ReflectionEnumBackedCase"
enum(Suit::Hearts)
string(1) "H"
string(6) "string"
int(34)
ReflectionException: Suit::Wild is not a case
ReflectionException: Class "stdClass" is not an enum
