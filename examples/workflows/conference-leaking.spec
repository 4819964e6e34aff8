% A conference system, after Müller, Seidl and Zălinescu (CSF 2018).
% A member must learn nothing about the reviews of a paper with which they have a conflict.
% Flaw: a reviewer of that paper can hint at its review in the review of another.
Workflow
forallmay x:Member, p:Paper  True -> Conflict += (x,p)
forallmay x:Member, p:Paper  !Conflict(x,p) -> Assign += (x,p)
forall x:Member, p:Paper, r:Report  Assign(x,p) & Opinion(x,p,r) -> Review += (x,p,r)
loop {
  forallmay x:Member, y:Member, p:Paper, r:Report  Assign(x,p) & Review(y,p,r) -> Read += (x,p,r)
  forallmay x:Member, p:Paper, r:Report  Assign(x,p) & Opinion(x,p,r) -> Review += (x,p,r)
}

Declassify
Opinion(x,p,r): !Conflict(xt,p)

Target
Read(xt,p,r)
