library strategy;

{$mode objfpc}

uses ringside;

type
  TWorth = (Taken, GivesAway, Safe, Completes);
  TBoard = class
    Rows, Cols: Integer; { in dots }
    Across: Integer;     { how many lines are horizontal }
    Drawn: array of Byte;
  end;

{ How many sides of the square below and right of a dot are drawn; 0 off the board. }
function Sides(Board: TBoard; Row, Col: Integer): Integer;
var Top, Left: Integer;
begin
  with Board do begin
    if (Row < 0) or (Col < 0) or (Row >= Rows - 1) or (Col >= Cols - 1) then Exit(0);
    Top := Row * (Cols - 1) + Col;
    Left := Across + Row * Cols + Col;
    Result := Drawn[Top] + Drawn[Top + Cols - 1] + Drawn[Left] + Drawn[Left + 1];
  end;
end;

function Worth(Board: TBoard; Line: Integer): TWorth;
var Down, Place, Width, One, Other: Integer;
begin
  if Board.Drawn[Line] = 1 then Exit(Taken);
  Down := Ord(Line >= Board.Across);
  Place := Line - Down * Board.Across;
  Width := Board.Cols - 1 + Down;
  One := Sides(Board, Place div Width, Place mod Width);
  Other := Sides(Board, Place div Width - 1 + Down, Place mod Width - Down);
  if (One = 3) or (Other = 3) then Result := Completes
  else if (One < 2) and (Other < 2) then Result := Safe
  else Result := GivesAway;
end;

function BeginGame(Player: Pointer; constref GameInfo: TGame; var State: Pointer): Int32; cdecl;
begin
  State := TBoard.Create;
  with TBoard(State) do begin
    Rows := TDotsRules(GameInfo.Rules^).Rows;
    Cols := TDotsRules(GameInfo.Rules^).Cols;
    Across := Rows * (Cols - 1);
    SetLength(Drawn, Across + (Rows - 1) * Cols);
  end;
  Result := 0;
end;

{ A turn goes on for as long as its lines complete squares. }
function Play(State: Pointer; constref Turn: TTurn): Int32; cdecl;
var Board: TBoard absolute State; I, Best: Integer; Most: TWorth;
begin
  for I := 1 to Turn.NewsCount do Board.Drawn[Turn.News[I - 1]] := 1;
  Result := 0;
  repeat
    Most := Taken;
    for I := 0 to High(Board.Drawn) do
      if Worth(Board, I) > Most then begin
        Best := I;
        Most := Worth(Board, I);
      end;
    if Most = Taken then Exit;
    Board.Drawn[Best] := 1;
    Turn.Moves[Result] := Best;
    Inc(Result);
  until Most <> Completes;
end;

procedure EndGame(State: Pointer; constref Last: TTurn); cdecl;
begin
  TObject(State).Free;
end;

const
  Table: TStrategy = (
    Abi: RingsideAbi; Size: SizeOf(TStrategy); Flags: Interleave;
    ParamCount: 0; ParamSize: SizeOf(TParam); Params: nil;
    Name: 'my_strategy'; Game: 'dots'; About: 'Takes a square if it can, and else tries to give none away';
    Open: nil; BeginGame: @BeginGame; Play: @Play; EndGame: @EndGame; Close: nil);

function GetStrategy(Index: UInt32): PStrategy; cdecl;
begin
  if Index = 0 then Result := @Table else Result := nil;
end;

exports GetStrategy name 'ringside_strategy';

end.
