--TEST--
Containers name themselves and their types when they refuse
--FILE--
<?php
foreach ([
    fn () => (new RecursiveArrayIterator())[[]],
    fn () => (new ArrayIterator())->offsetUnset(new stdClass()),
    fn () => (new SplQueue())->offsetSet('first', 1),
    fn () => (new ArrayObject())->__unserialize([1]),
    fn () => (new SplObjectStorage())->__unserialize([1]),
] as $call) {
    try {
        $call();
    } catch (Throwable $error) {
        echo get_class($error), ': ', $error->getMessage(), "\n";
    }
}
--EXPECT--
TypeError: Cannot access offset of type array on RecursiveArrayIterator
TypeError: Cannot unset offset of type stdClass on ArrayIterator
TypeError: SplDoublyLinkedList::offsetSet(): Argument #1 ($index) must be of type ?int, string given
UnexpectedValueException: Incomplete or ill-typed serialization data
UnexpectedValueException: Incomplete or ill-typed serialization data
