package automatic sizes_pkg;  /* module hidden */
endpackage

module top (interface bus);  // module hidden
  initial $display("endmodule \" ");
endmodule
