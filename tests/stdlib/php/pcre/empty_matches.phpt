--TEST--
an empty match moves on by one character
--FILE--
<?php
echo json_encode([preg_replace('/x*/', '-', 'axxb'), preg_replace('/|a/', '-', 'aba'), preg_replace('/\Gx*/u', '-', 'éxb'),
    preg_split('//u', 'aé', -1, PREG_SPLIT_NO_EMPTY), preg_split('/(,)|\b/', 'a,b', 4, PREG_SPLIT_DELIM_CAPTURE)]);
--EXPECT--
["-a--b-","---b---","-\u00e9--b-",["a","\u00e9"],["","a",",","","b"]]
