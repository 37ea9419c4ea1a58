#include "textflag.h"

// BELOW sets a bit of mask for each of the four values at AX+offset whose cost is below the limit.
#define BELOW(offset, mask) \
	VMULPD    offset(SI)(AX*8), Y0, Y3 \
	VMULPD    offset(DI)(AX*8), Y1, Y4 \
	VADDPD    Y4, Y3, Y3               \
	VCMPPD    $0x11, Y2, Y3, Y3        \
	VMOVMSKPD Y3, mask

// func firstBelowAVX(a, b, limit float64, xs, ys []float64) int
TEXT ·firstBelowAVX(SB), NOSPLIT, $0-80
	VBROADCASTSD a+0(FP), Y0
	VBROADCASTSD b+8(FP), Y1
	VBROADCASTSD limit+16(FP), Y2
	MOVQ         xs_base+24(FP), SI
	MOVQ         xs_len+32(FP), CX
	MOVQ         ys_base+48(FP), DI
	XORQ         AX, AX
	MOVQ         CX, R8
	SUBQ         $8, R8
	JLT          single

eight:
	BELOW(0, BX)
	BELOW(32, DX)
	SHLL    $4, DX
	ORL     DX, BX
	JNZ     found
	CMPQ    AX, R8
	JEQ     none
	ADDQ    $8, AX
	CMPQ    AX, R8
	CMOVQGT R8, AX // the last eight overlap those before
	JMP     eight

found:
	BSFL BX, BX
	ADDQ BX, AX
	JMP  done

single:
	CMPQ     AX, CX
	JEQ      done
	VMULSD   (SI)(AX*8), X0, X3
	VMULSD   (DI)(AX*8), X1, X4
	VADDSD   X4, X3, X3
	VUCOMISD X3, X2
	JHI      done
	INCQ     AX
	JMP      single

none:
	MOVQ CX, AX

done:
	VZEROUPPER
	MOVQ AX, ret+72(FP)
	RET
