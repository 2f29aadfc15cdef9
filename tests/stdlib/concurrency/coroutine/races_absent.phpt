--TEST--
Separate elements, counters and joined results are no races, and watched code behaves as ever
--INI--
minphp.detect_races=1
--FILE--
<?php
class Store { public static array $own = []; public static int $count = 0; }
$results = [];
$box = new stdClass();
function work($n) {
    global $results, $box;
    Store::$own[Co::getCid()] = $n;
    Store::$count++;
    $box->{"p$n"} = $n;
    usleep(1000);
    Store::$count += 1;
    [$results[$n], $local] = [Store::$own[Co::getCid()], get_class($box)];
    unset(Store::$own[Co::getCid()]);
}
foreach ([1, 2] as $n) go('work', $n);
Swoole\Event::wait();
$results[] = $missing ?? 0;
sort($results);
$double = fn() => $n * 2;
foreach ($results as &$result) $result++;
echo json_encode([$results, Store::$count, Store::$own, $double(), isset($box->p1), "$box->p2 $results[0]"]);
--EXPECT--
[[1,2,3],4,[],4,true,"2 1"]
