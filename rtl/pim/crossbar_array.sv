// One weight-stationary crossbar: cells, input latches, ADCs and shift-and-add.
//
// A weight is sliced over 8 / cell_bits cells. Cells conduct no negative amount, so a signed weight
// is stored plus 128, and the excess is taken off digitally. Inputs are applied one bit at a time.
// Each slice has adc_count ADCs, which its columns share; an ADC saturates at its resolution, and
// the product is exact if none does. Every command takes one cycle.
module crossbar_array
  import crossbar_pkg::*;
  import regmap_pkg::*;
#(
  parameter int unsigned MaxRows = 128,
  parameter int unsigned MaxCols = 128,
  parameter int unsigned MaxAdcs = 16
) (
  input  logic     clk_i,

  input  shape_t   shape_i,
  input  matrix_t  matrix_i,

  input  command_t command_i,
  input  beat_t    data_i,
  output beat_t    sums_o
);
  // Cells and latches are kept as planes of one bit of each row, in words of 64 rows.
  localparam int unsigned RowWords = (MaxRows + 63) / 64;

  always_ff @(posedge clk_i) begin : array
    logic [63:0] cells[MaxCols][RowWords][ValueBits];
    logic [63:0] inputs[ValueBits][RowWords];
    logic [31:0] sums[MaxCols];

    logic [31:0] currents[ValueBits];  // that each bit plane adds to a column
    logic [31:0] first, row, column, driven, current, product;
    logic [63:0] plane;
    logic [7:0]  value;

    if (command_i.kind != ArrayNone) begin
      first = 32'(command_i.first);
      row   = 32'(command_i.row);

      case (command_i.kind)
        ArrayProgram: begin
          for (int unsigned i = 0; i < CrossbarBeatBytes; i++) begin
            if (first + i >= 32'(matrix_i.columns)) break;
            value = data_i[i] ^ {command_i.is_signed, 7'b0};
            for (int b = 0; b < ValueBits; b++) cells[first+i][row/64][b][row%64] = value[b];
          end
        end

        ArrayLatch: begin
          // Rows past the matrix are not driven.
          if (first % 64 == 0) for (int b = 0; b < ValueBits; b++) inputs[b][first/64] = '0;
          for (int unsigned i = 0; i < CrossbarBeatBytes; i++) begin
            if (first + i >= 32'(matrix_i.rows)) break;
            value = data_i[i];
            for (int b = 0; b < ValueBits; b++) inputs[b][first/64][(first+i)%64] = value[b];
          end
        end

        ArrayConvert: begin
          driven = '0;
          for (int unsigned w = 0; w < RowWords; w++) begin
            if (64 * w < matrix_i.rows) driven += common_pkg::count_ones(inputs[row][w]);
          end

          for (int unsigned adc = 0; adc < MaxAdcs; adc++) begin
            column = first + adc;
            if (adc >= shape_i.adc_count || column >= matrix_i.columns) break;

            currents = '{default: '0};
            for (int unsigned w = 0; w < RowWords; w++) begin
              if (64 * w >= matrix_i.rows) break;
              plane = inputs[row][w];
              for (int b = 0; b < ValueBits; b++) begin
                currents[b] += common_pkg::count_ones(cells[column][w][b] & plane);
              end
            end

            product = matrix_i.is_signed ? -(driven << 7) : '0;
            current = '0;
            for (int b = ValueBits - 1; b >= 0; b--) begin
              current = 2 * current + currents[b];
              if ((4'(b) & (shape_i.cell_bits - 1'b1)) == '0) begin
                product += common_pkg::minimum(current, ~('1 << shape_i.adc_bits)) << b;
                current = '0;
              end
            end

            if (command_i.is_signed && row == ValueBits - 1) product = -product;
            sums[column] = (row == 0 ? '0 : sums[column]) + (product << row);
          end
        end

        default: begin
          for (int unsigned i = 0; i < SumsPerBeat; i++) sums_o[4*i+:4] <= sums[(first+i)%MaxCols];
        end
      endcase
    end
  end

  logic unused_size;
  assign unused_size = ^{shape_i.rows, shape_i.columns};
endmodule
