--TEST--
Each file function calls the wrapper's method, with PHP's arguments
--FILE--
<?php
function show(mixed ...$values): void { echo json_encode($values, JSON_UNESCAPED_SLASHES), "\n"; }

class Logged {
    public $context;
    private string $rest = "<?php return 'one';\n// two\n";

    function stream_cast() { return STDOUT; }
    function __call($name, $arguments) {
        echo $name, json_encode($arguments, JSON_UNESCAPED_SLASHES), ' ';
        return match ($name) {
            'stream_read' => [$this->rest, $this->rest = ''][0],
            'stream_eof' => $this->rest === '',
            'stream_write' => strlen($arguments[0]),
            'stream_tell' => 7,
            'stream_stat', 'url_stat' => ['size' => 27, 'mode' => 0100644],
            'dir_readdir' => $this->rest ? [$this->rest = '', 'name'][1] : false,
            default => true,
        };
    }
}
show(stream_register_wrapper('log', 'Logged'), in_array('log', stream_get_wrappers()));
$file = fopen('log://a', 'r+');
show(fgets($file), feof($file), fwrite($file, 'abc'), fseek($file, 7), ftell($file), fflush($file));
show(flock($file, LOCK_EX | LOCK_NB), stream_supports_lock($file), ftruncate($file, 3), fstat($file)['size']);
show(stream_set_blocking($file, false), stream_set_timeout($file, 3, 4), set_file_buffer($file, 0));
[$none, $writable] = [null, [$file]];
show(stream_select($none, $writable, $none, 0), $writable === [$file], fclose($file));
show(file_put_contents('log://a', 'x', FILE_APPEND), include 'log://a', require_once 'log://a');
show(scandir('log://a'), is_file('log://a'), filesize('log://b'), is_executable('log://b'));
show(touch('log://a', 5), chmod('log://a', 0600), chown('log://a', 'me'), lchgrp('log://a', 5));
show(mkdir('log://a', 0700, true), rmdir('log://a'), rename('log://a', 'log://b'), unlink('log://a'));

class Bare {
    public $context;
    function stream_open($url) { return $url === 'bare://good'; }
}
stream_wrapper_register('bare', 'Bare', STREAM_IS_URL);
show(fopen('bare://bad', 'r'), fwrite(fopen('bare://good', 'w'), 'x'), unlink('bare://a'), stream_is_local('bare://a'));
show(@include 'bare://good', stream_wrapper_register('bare', 'Bare'), stream_wrapper_restore('bare'));
--EXPECTF--
[true,true]
stream_open["log://a","r+",0,null] stream_read[8192] stream_eof[] stream_seek[20,0] stream_tell[] stream_write["abc"] stream_seek[7,0] stream_tell[] stream_flush[] ["<?php return 'one';\n",false,3,0,7,true]
stream_lock[6] stream_lock[0] stream_truncate[3] stream_stat[] [true,true,true,27]
stream_set_option[1,0,null] stream_set_option[4,3,4] stream_set_option[3,0,8192] [true,true,0]
stream_close[] [1,true,true]
stream_open["log://a","ab",0,null] stream_seek[0,1] stream_tell[] stream_write["x"] stream_flush[] stream_close[] stream_open["log://a","rb",65665,null] stream_set_option[2,0,8192] stream_stat[] stream_read[8192] stream_eof[] stream_close[] stream_open["log://a","rb",65665,null] stream_set_option[2,0,8192] stream_close[] [1,"one",true]
dir_opendir["log://a",0] dir_readdir[] dir_readdir[] dir_closedir[] url_stat["log://a",6] url_stat["log://b",4] [["name"],true,27,false]
stream_metadata["log://a",1,[5,5]] stream_metadata["log://a",6,384] stream_metadata["log://a",2,"me"] stream_metadata["log://a",5,5] [true,true,true,true]
mkdir["log://a",448,9] rmdir["log://a",8] rename["log://a","log://b"] unlink["log://a"] [true,true,true,true]

Warning: fopen(bare://bad): Failed to open stream: "Bare::stream_open" call failed in %s on line %d

Warning: fwrite(): Bare::stream_write is not implemented! in %s on line %d

Warning: unlink(): Bare::unlink is not implemented! in %s on line %d
[false,false,false,false]

Warning: stream_wrapper_register(): Protocol bare:// is already defined. in %s on line %d

Warning: stream_wrapper_restore(): bare:// never existed, nothing to restore in %s on line %d
[false,false,false]
