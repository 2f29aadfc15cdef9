--TEST--
An attribute is constructed where it stands, and its closures leave doc comments alone
--FILE--
<?php
#[Attribute] class Tag { function __construct(int|Closure $value) { echo debug_backtrace()[0]['line'] - __LINE__, "\n"; } }
/** Mine */
#[Tag(static function () {})]
function f() {}
$f = new ReflectionFunction('f');
$f->getAttributes()[0]->newInstance();
echo $f->getDocComment(), "\n";
eval('declare(strict_types=1); #[Tag("1")] class Strict {}');
try { (new ReflectionClass('Strict'))->getAttributes()[0]->newInstance(); } catch (TypeError) { echo 'strict'; }
--EXPECT--
2
/** Mine */
strict
