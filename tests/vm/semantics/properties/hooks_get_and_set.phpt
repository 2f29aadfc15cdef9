--TEST--
Hooks run outside themselves, and reach the stored value inside
--FILE--
<?php
class Temperature {
    public int $writes = 0;
    public float $celsius = 0 { set { $this->writes++; $this->celsius = min($value, 100); } }
    public float $kelvin { get => $this->celsius + 273; set { $this->celsius = $value - 273; } }
}
$temperature = new Temperature;
for ($i = 0; $i < 1000; $i++) { $temperature->kelvin += 0.25; $temperature->celsius++; }
echo json_encode($temperature), "\n";
--EXPECT--
{"writes":2000,"celsius":100,"kelvin":373}
