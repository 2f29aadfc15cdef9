--TEST--
A stream cannot close the reader that is reading it, and a very deep node is an Error
--FILE--
<?php
class Meddler {
    public static ?XMLReader $reader = null;
    public $context;
    private array $pieces = ['<top>', '<inner/></top>'];
    public function stream_open() { return true; }
    public function stream_eof() { return !$this->pieces; }
    public function stream_read() {
        try {
            self::$reader?->close();
        } catch (Error $error) {
            echo $error->getMessage(), "\n";
            self::$reader = null;
        }
        return array_shift($this->pieces) ?? '';
    }
}
stream_wrapper_register('meddler', 'Meddler');
Meddler::$reader = $reader = XMLReader::fromStream(fopen('meddler://', 'r'));
while ($reader->read()) echo $reader->name, "\n";

$reader = XMLReader::fromString(str_repeat('<a>', 100000) . str_repeat('</a>', 100000), flags: LIBXML_PARSEHUGE);
$reader->read();
try {
    $reader->readOuterXml();
} catch (Error $error) {
    echo $error->getMessage(), "\n";
}
--EXPECT--
The XMLReader is in the middle of another operation
top
inner
top
Maximum call stack size reached. Is the XML nested too deeply?
