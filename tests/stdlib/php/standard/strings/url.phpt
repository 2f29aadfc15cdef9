--TEST--
parse_url splits URLs, whole or partial
--FILE--
<?php
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
show(parse_url('https://me:secret@example.com:8080/a/b?x=1#top'), parse_url('//example.com'), parse_url('example.com:80'), parse_url('/a?b=c:1'));
show(parse_url('mailto:a@example.com'), parse_url('file:///tmp/x'), parse_url('http://[::1]:81', PHP_URL_HOST), parse_url('http://a:99999'), parse_url('a', PHP_URL_PORT));
show(urlencode('a b~*é'), rawurlencode('a b~*'), urldecode('a+b%2x%41'), rawurldecode('a+b'));
--EXPECT--
[{"scheme":"https","host":"example.com","port":8080,"user":"me","pass":"secret","path":"/a/b","query":"x=1","fragment":"top"},{"host":"example.com"},{"host":"example.com","port":80},{"path":"/a","query":"b=c:1"}]
[{"scheme":"mailto","path":"a@example.com"},{"scheme":"file","path":"/tmp/x"},"[::1]",false,null]
["a+b%7E%2A%C3%A9","a%20b~%2A","a b%2xA","a+b"]
