--TEST--
A Task that no scheduler holds is stepped as in the tutorial
--FILE--
<?php
function talk() { $heard = yield 'first'; $next = yield "heard $heard"; var_dump($next); }
$task = new Task(7, talk());
var_dump($task->get_task_id(), $task->run());
$task->set_send_value('hello');
var_dump($task->run(), $task->is_finish(), $task->run(), $task->is_finish());
--EXPECT--
int(7)
string(5) "first"
NULL
string(11) "heard hello"
bool(false)
NULL
bool(true)
