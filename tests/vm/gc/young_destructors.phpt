--TEST--
Young cycles with destructors are freed as the script runs, and one that saves itself stays whole
--INI--
memory_limit=16M
--FILE--
<?php
class Job {
    static $ended = 0, $saved = [];
    public $parts;
    function __construct(public $number) { $this->parts = [[$this], str_repeat('x', 100)]; $this->parts[] = &$this->number; }
    function __destruct() {
        self::$ended++;
        if ($this->number % 20000 == 0) self::$saved[] = $this->parts;
    }
}
for ($i = 0; $i < 100000; $i++) new Job($i);
gc_collect_cycles();
$numbers = array_map(fn($parts) => $parts[0][0]->parts[2], Job::$saved);
sort($numbers);
echo Job::$ended, ' ', json_encode($numbers), "\n";
$weak = WeakReference::create(Job::$saved[0][0][0]);
Job::$saved = [];
gc_collect_cycles();
var_dump($weak->get(), Job::$ended);
--EXPECT--
100000 [0,20000,40000,60000,80000]
NULL
int(100000)
