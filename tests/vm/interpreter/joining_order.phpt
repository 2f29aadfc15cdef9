--TEST--
A term of a concatenation becomes text before a later term can change it
--FILE--
<?php
class S { function __construct(public $n) {} function __toString(): string { echo "[{$this->n}]"; if ($this->n === 'bad') throw new Exception('no text'); return $this->n; } function __destruct() { echo "(~{$this->n})"; } }
function made($n) { return new S($n); }
function later(&$v = null) { echo '<later>'; $v = 'changed'; return 'L'; }
for ($i = 0; $i < 2; $i++) {
    $a = 'first';
    echo 'x' . $a . later($a) . $a, "\n";
    $a = 12;
    echo 'x' . $a . '-' . later($a) . later(), "\n";
    echo 'x' . made('one') . later() . made('two') . later(), "\n";
    try { echo 'x' . made('bad') . later(); } catch (Exception $e) { echo $e->getMessage(), "\n"; unset($e); }
    $f = 'later'; $a = 1.5;
    echo "{$a} and {$f($a)} and {$a}\n";
    $a = [];
    echo @("list: $a {$f()}"), "\n";
}
--EXPECT--
<later>xfirstLchanged
<later><later>x12-LL
[one](~one)<later>[two](~two)<later>xoneLtwoL
[bad](~bad)no text
<later>1.5 and L and changed
<later>list: Array L
<later>xfirstLchanged
<later><later>x12-LL
[one](~one)<later>[two](~two)<later>xoneLtwoL
[bad](~bad)no text
<later>1.5 and L and changed
<later>list: Array L
