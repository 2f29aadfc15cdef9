--TEST--
A context keeps its options, and a socket keeps its context
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

$context = stream_context_create(['socket' => ['backlog' => 5]]);
$before = stream_context_get_options($context);
stream_context_set_option($context, 'socket', 'tcp_nodelay', true);
show($before, stream_context_get_options(stream_socket_server('127.0.0.1:0', context: $context)));
stream_context_set_default(['a' => ['b' => 1]]);
show(stream_context_get_params(stream_context_get_default()));
try { stream_context_create(['socket' => 1]); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
[{"socket":{"backlog":5}},{"socket":{"backlog":5,"tcp_nodelay":true}}]
[{"options":{"a":{"b":1}}}]
Options should have the form ["wrappername"]["optionname"] = $value
