@"%~dp0program\python.exe" -I -m explorer %*
