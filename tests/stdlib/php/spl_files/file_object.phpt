--TEST--
SplFileObject reads and writes lines, bytes and CSV
--FILE--
<?php
function show(Closure $work): void {
    try {
        echo json_encode($work(), JSON_UNESCAPED_SLASHES), "\n";
    } catch (Throwable $error) {
        echo $error::class, ": ", $error->getMessage(), "\n";
    }
}
set_error_handler(fn ($level, $message) => print "$message\n");
$file = new SplTempFileObject();
$file->setCsvControl(';', '"', '');
show(fn () => [$file->fwrite("one 1\r\n\n"), $file->fputcsv(['a b', "c\nd"]), $file->fflush(), $file->ftell()]);
foreach ([0, SplFileObject::DROP_NEW_LINE, 7, 15] as $flags) {
    $file->setFlags($flags);
    show(fn () => [$file->getFlags(), iterator_to_array($file)]);
}
$file->setFlags(0);
$file->seek(1);
show(fn () => [$file->key(), "$file", $file->fgetcsv(), $file->eof(), $file->getCsvControl()]);
show(fn () => [$file->fseek(0), $file->fgetc(), $file->fread(1), $file->fscanf('%s %d'), $file->getCurrentLine()]);
$file->setMaxLineLen(3);
show(fn () => [$file->getMaxLineLen(), $file->fgets(), $file->fpassthru()]);
show(fn () => $file->fgets());
show(fn () => [$file->ftruncate(2), $file->fstat()['size'], $file->hasChildren(), $file->getChildren()]);
show(fn () => clone $file);
show(fn () => new SplFileObject('php://nothing/'));

class Shouting extends SplFileObject {
    public function getCurrentLine(): string { return strtoupper($this->fgets()); }
}
$info = new SplFileInfo('data:text/plain,quiet');
$info->setFileClass(Shouting::class);
show(fn () => $info->openFile()->current());
show(fn () => $info->_bad_state_ex());
$own = new SplFileObject(__FILE__);
show(fn () => [$own->flock(LOCK_SH, $is_busy), $is_busy]);
show(fn () => new SplFileObject(__DIR__));
show(fn () => [count(spl_classes()), spl_classes()['GlobIterator']]);
--EXPECT--
[8,12,true,20]
[0,["one 1\r\n","\n","\"a b\";\"c\n","d\"\n"]]
[1,["one 1","","\"a b\";\"c","d\""]]
[7,["one 1","\"a b\";\"c","d\""]]
[15,{"0":["one 1"],"2":["a b","c\nd"]}]
[1,"\n",["a b","c\nd"],true,[";","\"",""]]
[0,"o","n",["e",1],"\n"]
b";"c
d"
[3,"\"a ",9]
RuntimeException: Cannot read from file php://temp
[true,2,false,null]
Error: Trying to clone an uncloneable object of class SplTempFileObject
RuntimeException: SplFileObject::__construct(): Invalid php:// URL specified
"QUIET"
Method SplFileInfo::_bad_state_ex() is deprecated since 8.2
Error: The parent constructor was not called: the object is in an invalid state
[true,0]
LogicException: Cannot use SplFileObject with directories
[55,"GlobIterator"]
