// A list.
# Another comment.
+incdir+include+"my headers"
-I /opt/ip
+define+A=1+B
-DC=2
common/pkg.sv // first
