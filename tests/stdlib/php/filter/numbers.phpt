--TEST--
Numbers and booleans are validated as PHP does
--FILE--
<?php
foreach (['12', ' -0 ', '+7', '012', '0x1f', '9223372036854775808', '-9223372036854775808', '1e3', '1,000.5', '1,00', '.5', '1e-999', 'Yes', ''] as $text) {
    echo json_encode([$text, filter_var($text, FILTER_VALIDATE_INT), filter_var($text, FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX | FILTER_FLAG_ALLOW_OCTAL),
        filter_var($text, FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND), filter_var($text, FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE)]), "\n";
}
--EXPECT--
["12",12,12,12,null]
[" -0 ",0,0,0,null]
["+7",7,7,7,null]
["012",false,10,12,null]
["0x1f",false,31,false,null]
["9223372036854775808",false,false,9.223372036854776e+18,null]
["-9223372036854775808",-9223372036854775808,-9223372036854775808,-9.223372036854776e+18,null]
["1e3",false,false,1000,null]
["1,000.5",false,false,1000.5,null]
["1,00",false,false,false,null]
[".5",false,false,0.5,null]
["1e-999",false,false,false,null]
["Yes",false,false,false,true]
["",false,false,false,false]
