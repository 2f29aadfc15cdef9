--TEST--
Magic methods, ArrayAccess, hooks and iterators are called as on PHP
--FILE--
<?php
class Loud implements ArrayAccess {
    private $hidden = 'private';
    public int $hooked = 0 { get { echo 'get hook, '; return $this->hooked; } set { echo 'set hook, '; $this->hooked = $value + 1; } }
    public function __construct(public array $data = ['zero' => 0, 'one' => 1, 'null' => null]) {}
    public function offsetExists($key): bool { echo "exists($key), "; return array_key_exists($key, $this->data); }
    public function offsetGet($key): mixed { echo "get($key), "; return $this->data[$key] ?? 'default'; }
    public function offsetSet($key, $value): void { echo 'set(', json_encode([$key, $value]), '), '; }
    public function offsetUnset($key): void { echo "unset($key), "; }
    public function __isset($name) { echo "__isset($name), "; return array_key_exists($name, $this->data) ? 'yes' : 0; }
    public function __get($name) { echo "__get($name), "; return $name === 'again' ? @$this->again : $this->data[$name] ?? 'default'; }
    public function __set($name, $value) { echo "__set($name), "; return new stdClass(); }
    public function __unset($name) { echo "__unset($name), "; }
    public function __toString(): string { echo '__toString, '; return 'text'; }
}
class Counter implements Iterator {
    private int $at = 0;
    public function rewind(): void { echo 'rewind '; $this->at = 0; }
    public function valid(): bool { echo 'valid '; return $this->at < 2; }
    public function current(): mixed { echo 'current '; return $this->at; }
    public function key(): mixed { echo 'key '; return [$this->at]; }
    public function next(): void { echo 'next '; $this->at++; }
    public function __destruct() { echo 'gone '; }
}
class Outer implements IteratorAggregate {
    public function __construct(private int $depth) {}
    public function getIterator(): Traversable { echo 'getIterator '; return $this->depth ? new Outer($this->depth - 1) : new Counter(); }
}
function everything(): void {
    $o = new Loud();
    foreach (['zero', 'one', 'null', 'missing', 'hidden'] as $k) {
        echo json_encode([$o[$k], $o[$k] ?? 'none', isset($o[$k]), empty($o["$k"]), $o[$k] = 5, $o[] = $k]), "\n";
        echo json_encode([$o->$k, $o->$k ?? 'none', isset($o->$k), empty($o->{"$k"}), $o->$k = 5]), "\n";
        unset($o[$k], $o->$k);
    }
    $o['a'] = $o->one;
    $o->hidden = $o->hooked = 4;
    ['one' => $one] = $o;
    echo json_encode([$one, $o->again, $o->hidden, $o->zero ?? 1, isset($o->one), $o->hooked, (string) $o]), $o, "\n";
    foreach (new Counter() as $value) echo "$value ";
    foreach (new Outer(2) as $key => $value) echo json_encode($key), '#', spl_object_id(new stdClass()) - spl_object_id($o), ' ';
    foreach (new Counter() as $value) break;
    echo "\n";
}
for ($round = 0; $round < 3; $round++) {
    ob_start();
    everything();
    $seen[] = ob_get_clean();
}
echo implode("or\n", array_unique($seen));
--EXPECT--
get(zero), exists(zero), get(zero), exists(zero), exists(zero), get(zero), set(["zero",5]), set([null,"zero"]), [0,0,true,true,5,"zero"]
__get(zero), __isset(zero), __get(zero), __isset(zero), __isset(zero), __get(zero), __set(zero), [0,0,true,true,5]
unset(zero), __unset(zero), get(one), exists(one), get(one), exists(one), exists(one), get(one), set(["one",5]), set([null,"one"]), [1,1,true,false,5,"one"]
__get(one), __isset(one), __get(one), __isset(one), __isset(one), __get(one), __set(one), [1,1,true,false,5]
unset(one), __unset(one), get(null), exists(null), get(null), exists(null), exists(null), get(null), set(["null",5]), set([null,"null"]), ["default","default",true,false,5,"null"]
__get(null), __isset(null), __get(null), __isset(null), __isset(null), __get(null), __set(null), ["default","default",true,false,5]
unset(null), __unset(null), get(missing), exists(missing), exists(missing), exists(missing), set(["missing",5]), set([null,"missing"]), ["default","none",false,true,5,"missing"]
__get(missing), __isset(missing), __isset(missing), __isset(missing), __set(missing), ["default","none",false,true,5]
unset(missing), __unset(missing), get(hidden), exists(hidden), exists(hidden), exists(hidden), set(["hidden",5]), set([null,"hidden"]), ["default","none",false,true,5,"hidden"]
__get(hidden), __isset(hidden), __isset(hidden), __isset(hidden), __set(hidden), ["default","none",false,true,5]
unset(hidden), __unset(hidden), __get(one), set(["a",1]), set hook, __set(hidden), get(one), __get(again), __get(hidden), __isset(zero), __get(zero), __isset(one), get hook, __toString, [1,null,"default",0,true,5,"text"]__toString, text
rewind valid current 0 next valid current 1 next valid gone getIterator getIterator getIterator rewind valid current key [0]#2 next valid current key [1]#2 next valid gone rewind valid current gone 
or
get(zero), exists(zero), get(zero), exists(zero), exists(zero), get(zero), set(["zero",5]), set([null,"zero"]), [0,0,true,true,5,"zero"]
__get(zero), __isset(zero), __get(zero), __isset(zero), __isset(zero), __get(zero), __set(zero), [0,0,true,true,5]
unset(zero), __unset(zero), get(one), exists(one), get(one), exists(one), exists(one), get(one), set(["one",5]), set([null,"one"]), [1,1,true,false,5,"one"]
__get(one), __isset(one), __get(one), __isset(one), __isset(one), __get(one), __set(one), [1,1,true,false,5]
unset(one), __unset(one), get(null), exists(null), get(null), exists(null), exists(null), get(null), set(["null",5]), set([null,"null"]), ["default","default",true,false,5,"null"]
__get(null), __isset(null), __get(null), __isset(null), __isset(null), __get(null), __set(null), ["default","default",true,false,5]
unset(null), __unset(null), get(missing), exists(missing), exists(missing), exists(missing), set(["missing",5]), set([null,"missing"]), ["default","none",false,true,5,"missing"]
__get(missing), __isset(missing), __isset(missing), __isset(missing), __set(missing), ["default","none",false,true,5]
unset(missing), __unset(missing), get(hidden), exists(hidden), exists(hidden), exists(hidden), set(["hidden",5]), set([null,"hidden"]), ["default","none",false,true,5,"hidden"]
__get(hidden), __isset(hidden), __isset(hidden), __isset(hidden), __set(hidden), ["default","none",false,true,5]
unset(hidden), __unset(hidden), __get(one), set(["a",1]), set hook, __set(hidden), get(one), __get(again), __get(hidden), __isset(zero), __get(zero), __isset(one), get hook, __toString, [1,null,"default",0,true,5,"text"]__toString, text
rewind valid current 0 next valid current 1 next valid gone getIterator getIterator getIterator rewind valid current key [0]#5 next valid current key [1]#5 next valid gone rewind valid current gone 
or
get(zero), exists(zero), get(zero), exists(zero), exists(zero), get(zero), set(["zero",5]), set([null,"zero"]), [0,0,true,true,5,"zero"]
__get(zero), __isset(zero), __get(zero), __isset(zero), __isset(zero), __get(zero), __set(zero), [0,0,true,true,5]
unset(zero), __unset(zero), get(one), exists(one), get(one), exists(one), exists(one), get(one), set(["one",5]), set([null,"one"]), [1,1,true,false,5,"one"]
__get(one), __isset(one), __get(one), __isset(one), __isset(one), __get(one), __set(one), [1,1,true,false,5]
unset(one), __unset(one), get(null), exists(null), get(null), exists(null), exists(null), get(null), set(["null",5]), set([null,"null"]), ["default","default",true,false,5,"null"]
__get(null), __isset(null), __get(null), __isset(null), __isset(null), __get(null), __set(null), ["default","default",true,false,5]
unset(null), __unset(null), get(missing), exists(missing), exists(missing), exists(missing), set(["missing",5]), set([null,"missing"]), ["default","none",false,true,5,"missing"]
__get(missing), __isset(missing), __isset(missing), __isset(missing), __set(missing), ["default","none",false,true,5]
unset(missing), __unset(missing), get(hidden), exists(hidden), exists(hidden), exists(hidden), set(["hidden",5]), set([null,"hidden"]), ["default","none",false,true,5,"hidden"]
__get(hidden), __isset(hidden), __isset(hidden), __isset(hidden), __set(hidden), ["default","none",false,true,5]
unset(hidden), __unset(hidden), __get(one), set(["a",1]), set hook, __set(hidden), get(one), __get(again), __get(hidden), __isset(zero), __get(zero), __isset(one), get hook, __toString, [1,null,"default",0,true,5,"text"]__toString, text
rewind valid current 0 next valid current 1 next valid gone getIterator getIterator getIterator rewind valid current key [0]#3 next valid current key [1]#3 next valid gone rewind valid current gone 
