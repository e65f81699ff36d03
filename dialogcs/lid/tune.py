P = dict(unl_r=.1, unl_l=.02, unl_s=.08, drawn=.02, leakq=.5, temper=1., loanlen=4, loan=1., loan_s=0.01, leak=3., leakmin=.01,
 alpha=20000., rounds=3, fn=1e-3, fn_w=.15, prior=50., letters=1., bigram=0., clip=14., voice=10., embed=.03, switch=.02, back=.6, mono=.5, own=1., fnprev=.3)
