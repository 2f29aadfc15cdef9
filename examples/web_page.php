<?php
$wood = $_GET['wood'] ?? throw new InvalidArgumentException('Which wood?');
http_response_code(201);
setcookie('visits', (string) ((int) ($_COOKIE['visits'] ?? 0) + 1));
printf("%d planks of %s for %s\n", $_POST['planks'], htmlspecialchars($wood), $_SERVER['REMOTE_ADDR']);
