--TEST--
Tasks have their own output buffers, which lead into those around run()
--FILE--
<?php
function render($name) {
    ob_start();
    echo "<$name>";
    yield;
    echo "</$name>";
    ob_end_flush();
    echo '.';
}
$s = new Scheduler();
$s->new_task(render('a'));
$s->new_task(render('b'));
ob_start();
$s->run();
echo strtoupper(ob_get_clean());
--EXPECT--
<A></A>.<B></B>.
