{ Takes a square if it can, and else tries to give none away. }
library strategy;

{$mode objfpc}{$packrecords c}

type
  TDot = record Row, Col: Int16; end;
  TDotLine = record Dot1, Dot2: TDot; end;
  PDotLine = ^TDotLine;
  TWorth = (Taken, GivesAway, Safe, Completes);

var
  Size: Integer;
  { For each dot, 1 once the line to its right [0] or the line below it [1] is drawn. }
  Drawn: array[0..127, 0..127, 0..1] of Byte;

{ How many sides of the square below and right of a dot are drawn; 0 off the board. }
function Sides(Row, Col: Integer): Integer;
begin
  if (Row < 0) or (Col < 0) or (Row >= Size - 1) or (Col >= Size - 1) then Exit(0);
  Result := Drawn[Row, Col, 0] + Drawn[Row, Col, 1] + Drawn[Row + 1, Col, 0] + Drawn[Row, Col + 1, 1];
end;

function Worth(Row, Col, Down: Integer): TWorth;
var One, Other: Integer;
begin
  if (Row + Down = Size) or (Col + 1 - Down = Size) or (Drawn[Row, Col, Down] = 1) then Exit(Taken);
  One := Sides(Row, Col);
  Other := Sides(Row - 1 + Down, Col - Down);
  if (One = 3) or (Other = 3) then Result := Completes
  else if (One < 2) and (Other < 2) then Result := Safe
  else Result := GivesAway;
end;

procedure InitDots(BoardSize: Int16; PlayFirst: ByteBool; DotWindow: Pointer); cdecl;
begin
  Size := BoardSize;
  FillChar(Drawn, Size * SizeOf(Drawn[0]), 0);
end;

{ Not a `const` parameter, which Free Pascal may pass by reference. }
procedure OpponentMove(Line: TDotLine); cdecl;
begin
  with Line do Drawn[(Dot1.Row + Dot2.Row) div 2, (Dot1.Col + Dot2.Col) div 2, Ord(Dot1.Row <> Dot2.Row)] := 1;
end;

{ A turn goes on for as long as its lines complete squares. }
function PlayDots(YourLines: PDotLine): Int16; cdecl;
var Row, Col, Down: Integer; Most: TWorth; Best: TDotLine;
begin
  Result := 0;
  repeat
    Most := Taken;
    for Row := 0 to Size - 1 do
      for Col := 0 to Size - 1 do
        for Down := 0 to 1 do
          if Worth(Row, Col, Down) > Most then begin
            Most := Worth(Row, Col, Down);
            Best.Dot1.Row := Row;
            Best.Dot1.Col := Col;
            Best.Dot2.Row := Row + Down;
            Best.Dot2.Col := Col + 1 - Down;
          end;
    if Most = Taken then Exit;
    OpponentMove(Best);
    YourLines[Result] := Best;
    Inc(Result);
  until Most <> Completes;
end;

procedure TermDots; cdecl;
begin
end;

exports InitDots name 'InitDots', OpponentMove name 'OpponentMove', PlayDots name 'PlayDots', TermDots name 'TermDots';

end.
