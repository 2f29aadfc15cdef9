--TEST--
Types are named, unions or intersections
--FILE--
<?php
function f(?int $a, iterable $b, int|string|null $c, Countable&Traversable $d, (Countable&Traversable)|false $e, mixed $f, ?iterable $g) {}
foreach ((new ReflectionFunction('f'))->getParameters() as $parameter) {
    $type = $parameter->getType();
    $parts = $type instanceof ReflectionNamedType ? [$type->getName(), $type->isBuiltin()] : array_map('strval', $type->getTypes());
    echo $type::class, " $type ", json_encode([$parts, $type->allowsNull()]), "\n";
}
--EXPECT--
ReflectionNamedType ?int [["int",true],true]
ReflectionNamedType iterable [["iterable",true],false]
ReflectionUnionType string|int|null [["string","int","null"],true]
ReflectionIntersectionType Countable&Traversable [["Countable","Traversable"],false]
ReflectionUnionType (Countable&Traversable)|false [["Countable&Traversable","false"],false]
ReflectionNamedType mixed [["mixed",true],true]
ReflectionNamedType ?iterable [["iterable",true],true]
