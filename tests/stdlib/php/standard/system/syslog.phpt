--TEST--
syslog() and error_log=syslog send a datagram for each line
--INI--
minphp.syslog_socket=log.sock
--FILE--
<?php
chdir(__DIR__);
$daemon = stream_socket_server('udg://' . __DIR__ . '/log.sock', $code, $message, STREAM_SERVER_BIND);
openlog('shop', 0, LOG_MAIL);
syslog(LOG_ERR, "two\nlines\x07");
closelog();
syslog(LOG_LOCAL0 | LOG_INFO, 'plain');
ini_set('error_log', 'syslog');
error_log('logged');
for ($count = 0; $count < 4; ++$count) echo preg_replace('/>.{15}/', '>', stream_socket_recvfrom($daemon, 999)), "\n";
unlink('log.sock');
--EXPECT--
<19> shop: two
<19> shop: lines\x07
<134> php: plain
<13> php: logged
