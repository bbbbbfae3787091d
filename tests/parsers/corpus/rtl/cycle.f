top.sv
-f input
