library strategy;

{$mode objfpc}

uses ringside;

type
  TSea = class
    Rows, Cols: Integer;
    { For each cell: -1 once it is shot, else how many hits it is beside. }
    Promise: array of Integer;
  end;

procedure Hear(Sea: TSea; Shot: UInt32);
var Cell, R, C: Integer;
begin
  Cell := Shot and ShotCellMask;
  Sea.Promise[Cell] := -1;
  if (Shot and ShotShipMask = 0) or (Shot and ShotSunk <> 0) then Exit;
  with Sea do
    for R := Cell div Cols - 1 to Cell div Cols + 1 do
      for C := Cell mod Cols - 1 to Cell mod Cols + 1 do
        if (R >= 0) and (R < Rows) and (C >= 0) and (C < Cols) and (Promise[R * Cols + C] >= 0) then
          Inc(Promise[R * Cols + C]);
end;

function BeginGame(Player: Pointer; constref GameInfo: TGame; var State: Pointer): Int32; cdecl;
begin
  State := TSea.Create;
  with TSea(State) do begin
    Rows := TBattleshipRules(GameInfo.Rules^).Rows;
    Cols := TBattleshipRules(GameInfo.Rules^).Cols;
    SetLength(Promise, Rows * Cols);
  end;
  Result := 0;
end;

function Play(State: Pointer; constref Turn: TTurn): Int32; cdecl;
var Sea: TSea absolute State; I, Best: Integer;
begin
  for I := 1 to Turn.NewsCount do Hear(Sea, Turn.News[I - 1]);
  Best := 0;
  for I := 1 to High(Sea.Promise) do
    if Sea.Promise[I] > Sea.Promise[Best] then Best := I;
  Turn.Moves[0] := Best;
  Result := 1;
end;

procedure EndGame(State: Pointer; constref Last: TTurn); cdecl;
begin
  TObject(State).Free;
end;

const
  Table: TStrategy = (
    Abi: RingsideAbi; Size: SizeOf(TStrategy); Flags: Interleave or AnyReveal;
    ParamCount: 0; ParamSize: SizeOf(TParam); Params: nil;
    Name: 'my_strategy'; Game: 'battleship'; About: 'Sweeps the sea, and shoots around each hit';
    Open: nil; BeginGame: @BeginGame; Play: @Play; EndGame: @EndGame; Close: nil);

function GetStrategy(Index: UInt32): PStrategy; cdecl;
begin
  if Index = 0 then Result := @Table else Result := nil;
end;

exports GetStrategy name 'ringside_strategy';

end.
