--TEST--
Recursive iterators give children of their own kind, and a walk calls its hooks in order
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function tree() { return new RecursiveArrayIterator(['a' => ['b' => 'bee', 'c' => ['d' => 'dog'], 'e' => 'cat'], 'f' => 'fox']); }
class WithoutC extends RecursiveFilterIterator { function accept(): bool { return $this->key() !== 'c'; } }
foreach ([tree(), new ParentIterator(tree()), new WithoutC(tree()), new RecursiveCachingIterator(tree(), 0), new RecursiveRegexIterator(tree(), '/o/'),
          new RecursiveCallbackFilterIterator(tree(), fn($value) => $value !== 'bee')] as $walk) {
    $walk->rewind();
    show($walk->hasChildren(), $walk->getChildren()::class, $walk instanceof FilterIterator ? $walk->accept() : null);
    show(array_keys(iterator_to_array(new RecursiveIteratorIterator($walk, RecursiveIteratorIterator::SELF_FIRST))));
}

class Traced extends RecursiveIteratorIterator {
    function beginIteration(): void { echo 'begin ', parent::beginIteration(); }
    function endIteration(): void { echo "end\n", parent::endIteration(); }
    function beginChildren(): void { echo '( ', parent::beginChildren(); }
    function endChildren(): void { echo ') ', parent::endChildren(); }
    function nextElement(): void { echo '. ', parent::nextElement(); }
    function callHasChildren(): bool { echo '? '; return parent::callHasChildren(); }
    function callGetChildren(): ?RecursiveIterator { echo '! '; return parent::callGetChildren(); }
}
$walk = new Traced(tree());
for ($walk->rewind(); $walk->valid(); $walk->next()) {
    echo $walk->getSubIterator(0)->key(), '/', $walk->key(), '=', $walk->current(), ' of ', count($walk->getInnerIterator()), ' ';
}
show($walk->getMaxDepth(), $walk->setMaxDepth(1), $walk->getMaxDepth(), $walk->getSubIterator(5));
--EXPECT--
[true,"RecursiveArrayIterator",null]
[["a","b","c","d","e","f"]]
[true,"ParentIterator",true]
[["a","c"]]
[true,"WithoutC",true]
[["a","b","e","f"]]
[true,"RecursiveCachingIterator",null]
[["a","b","c","d","e","f"]]
[true,"RecursiveRegexIterator",true]
[["a","c","d","f"]]
[true,"RecursiveCallbackFilterIterator",true]
[["a","c","d","e","f"]]
begin ? ! ( ? . a/b=bee of 3 ? ! ( ? . a/d=dog of 1 ) ? . a/e=cat of 3 ) ? . f/f=fox of 2 end
[false,null,1,null]
