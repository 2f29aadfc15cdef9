--TEST--
A method that only returns a property behaves as any other, call after call
--FILE--
<?php
class Box {
    public $value;
    private int $hidden = 1;
    public function value(): string { return $this->value; }
    public function hidden() { return $this->hidden; }
    public function __destruct() { if ($this->value === 'last') echo 'gone '; }
}
class Shadow extends Box {
    public $hidden = 'shadow';
}
class Hooked extends Box {
    public $value { get => 'hooked'; }
}
class Magic extends Box {
    public function __get($name) { return "magic $name"; }
}
function box(string $class, $value): Box {
    $box = new $class();
    if ($value === 'unset') unset($box->value); else $box->value = $value;
    return $box;
}
function show(Box $box): void {
    try {
        $box->value();
        echo json_encode([$box->value(), $box->hidden()]), "\n";
    } catch (TypeError $error) {
        echo $error->getMessage(), ' in ', $error->getTrace()[0]['function'], "\n";
    }
}
function everything(): string {
    ob_start();
    foreach (['Box', 'Shadow', 'Hooked', 'Magic'] as $class) {
        foreach (['text', 12, null] as $value) show(box($class, $value));
    }
    $magic = box('Magic', 'unset');
    show($magic);
    $magic->value = 'before';
    $shared = &$magic->value;
    $shared = 'shared';
    show($magic);
    echo box('Box', 'last')->value(), "\n";
    return ob_get_clean();
}
echo implode("or\n", array_unique([everything(), everything(), everything(), everything()]));
--EXPECT--
["text",1]
["12",1]
Box::value(): Return value must be of type string, null returned in value
["text",1]
["12",1]
Box::value(): Return value must be of type string, null returned in value
["hooked",1]
["hooked",1]
["hooked",1]
["text",1]
["12",1]
Box::value(): Return value must be of type string, null returned in value
["magic value",1]
["shared",1]
gone last
